"""Devices behind a Buttplug server such as Intiface Central, through version 3 of its protocol."""
