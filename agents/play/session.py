"""One game between people and players, with no screen in it."""

from collections.abc import Mapping

from ot_envs import Game, InputError
from ot_envs.config.files import PathLike
from ot_envs.engine import history
from ot_envs.engine.game import batch_of
from ot_envs.engine.players import Lineup
from ot_envs.engine.seeds import purpose_keys

from ..records.file import Sitting, write_record
from ..records.replay import record_of
from .seating import best_player, seated


class Session:
    """`agents` names the players by seat; people have the other seats."""

    def __init__(self, game: Game, seed: int, agents: Mapping[str, str], hint: str | None) -> None:
        self.config = game.config
        self.seed, self.agents, self._adviser = seed, dict(agents), hint
        self.people = [seat for seat in game.seats if seat not in agents]
        self._told = dict.fromkeys(self.people, 0)
        self._lineups: dict[tuple[str, str], Lineup] = {}  # by seat and player
        # Whoever cannot play is refused before the game starts.
        for seat, name in agents.items():
            self._lineup(seat, name)
        for seat in self.people:
            if hint and getattr(self._lineup(seat, hint).players[0], "sees_secrets", False):
                raise InputError(f"{hint} sees hidden cards and the dice, so it gives no hints")
        self._stand_at(game)

    def _lineup(self, seat: str, name: str) -> Lineup:
        if (seat, name) not in self._lineups:
            self._lineups[seat, name] = seated(self.config, seat, name)
        return self._lineups[seat, name]

    def _stand_at(self, game: Game) -> None:
        # The dice to come depend only on the seed and the move's number, so a game that is
        # resumed goes on just as it would have.
        (key,) = purpose_keys(self.seed, "play", history.length(batch_of(game)), 1).tolist()
        self.game = game.clone(key)

    def play(self, action: int) -> None:
        game = self.game.clone()  # if this is interrupted, the game is as it was
        game.apply(action)
        self._stand_at(game)

    def let_agents_move(self) -> None:
        while (seat := self.game.to_move) in self.agents:
            self.play(self._choice(self.agents[seat], seat))

    def hint(self, seat: str) -> tuple[str, int]:
        """Who advises, and what."""
        name = self._adviser or best_player(self.config, seat)
        return name, self._choice(name, seat)

    def _choice(self, name: str, seat: str) -> int:
        batch = batch_of(self.game)
        action = int(self._lineup(seat, name).choose(batch, batch.rows)[0])
        if action not in self.game.legal_actions():
            # The game's own refusal would list that seat's choices, which may be secret.
            raise InputError(f"{name} chose an illegal move for {seat}")
        return action

    def news(self, seat: str) -> list[str]:
        """What the seat has seen happen since it was last told."""
        batch = batch_of(self.game)
        start, self._told[seat] = self._told[seat], history.length(batch)
        return list(history.narrate(batch, self.config.seat_index(seat), start))

    def save(self, path: PathLike, *, force: bool) -> None:
        record = record_of(self.game, Sitting(seed=self.seed, agents=self.agents))
        write_record(record, path, force=force)

    def end(self) -> None:
        """Tell each opponent and adviser, once, that the game is over or has been left."""
        batch = batch_of(self.game)
        for lineup in {id(each.players[0]): each for each in self._lineups.values()}.values():
            lineup.tell_ended(batch, batch.rows)
