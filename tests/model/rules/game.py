"""Being away, and a second client of the game."""

from hypothesis import strategies as st

from tests.model.base import Base, action


class Game(Base):
    @action()
    def go_afk(self):
        room = self.room
        room.clients.own.say_afk(True)
        self.wishes.afk = True
        # Or a later command could overtake the datagram.
        room.feeling_since, self.wishes.feels_while_adjusting = None, False
        room.app.wait_status(lambda status: any("AFK" in reason for reason in status["paused"]))

    @action(game_says_so=st.booleans())
    def come_back(self, game_says_so):
        """Where the game's word is lost, the user gives theirs."""
        room = self.room
        if game_says_so:
            room.clients.own.say_afk(False)
        else:
            assert room.ask("end_afk_pause"), room.result
        room.feeling_since = None
        self.wishes.afk = self.wishes.feels_while_adjusting = False

    @action(afk=st.sampled_from([True, False]))
    def play_in_a_second_client(self, afk):
        """It is touched all the time, and changes no wish."""
        clients = self.room.clients
        if clients.other is None:
            clients.start_other()
        clients.other.touching = True
        clients.other.say_afk(afk)
        self.room.app.wait_status(lambda status: status["game"]["other_client"])

    @action()
    def switch_client(self):
        room, wishes = self.room, self.wishes
        if room.clients.other is None:
            assert not room.ask("use_other_client")
            return
        room.app.wait_status(lambda status: status["game"]["other_client"])
        assert room.ask("use_other_client"), room.result
        room.clients.swap()
        wishes.touched, wishes.afk = room.clients.own.touching, room.clients.own.afk

    @action()
    def admit_a_headset_that_is_not_there(self):
        assert not self.room.ask("admit_headset")

    def put_right(self):
        super().put_right()
        self.come_back(True)
