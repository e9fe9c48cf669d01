"""The game's own contact and raycast reports. They are no trackers: they have no clock and no frame."""
