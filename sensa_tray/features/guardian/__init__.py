"""A second process that stops the devices if the program is killed or freezes."""
