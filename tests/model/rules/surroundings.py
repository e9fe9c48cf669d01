"""Toys that come and go, and contact that begins and ends."""

import time

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.room import RECORDS

TWINS = ("twin1", "twin2")
# Long enough for the program to have taken up a toy.
FOUND_S = 0.4


class Surroundings(Base):
    def _switch(self, toy, on, **fields):
        self.room.switch_off(toy)
        if on:
            self.room.server.add(RECORDS[toy] | fields)

    @action(toy=st.sampled_from(list(RECORDS)), on=st.booleans())
    def switch_toy(self, toy, on):
        self._switch(toy, on)

    @action(order=st.permutations(TWINS))
    def twins_reconnect(self, order):
        for toy in TWINS:
            self._switch(toy, False)
        for toy in order:
            self._switch(toy, True)
        time.sleep(FOUND_S)

    @action(toy=st.sampled_from(TWINS))
    def toy_gains_a_display_name(self, toy):
        self._switch(toy, True, DeviceDisplayName=f"My {toy}")
        time.sleep(FOUND_S)

    @action(touched=st.booleans())
    def touch(self, touched):
        self.room.clients.own.touching = self.wishes.touched = touched

    def put_right(self):
        super().put_right()
        self.touch(True)
