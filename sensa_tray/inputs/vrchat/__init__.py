"""VRChat and other OSC senders."""
