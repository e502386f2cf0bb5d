"""What a learner leaves in its run's folder, apart from the checkpoint."""

import json
from pathlib import Path

from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ot_envs.config.files import replacing
from ot_envs.engine.players import BUILT_IN

from ..players.loading import MODULE_FILE, POLICY_FILE
from ..players.torch_module import ModulePlayer
from ..reporting.progress import STDERR
from . import curve
from .learner import Learner

CURVE_FILE = "curve.json"


class Outputs:
    """One learner's policy, curve and TensorBoard log."""

    def __init__(self, folder: Path, learner: Learner) -> None:
        self.folder, self.learner = folder, learner
        first = learner.policy()
        self.policy_file = folder / (
            MODULE_FILE if isinstance(first, ModulePlayer) else POLICY_FILE
        )
        if not learner.baselines:
            learner.baselines = {name: learner.score(name)["win_rate"] for name in BUILT_IN}
        learner.curve = learner.curve or [{"steps": 0, **learner.score(first)}]
        self.logger = Logger(None, [TensorBoardOutputFormat(str(folder / "tensorboard"))])
        learner.model.set_logger(self.logger)

    def log(self, decisions_per_second: float) -> None:
        self.logger.record("time/decisions_per_second", decisions_per_second)
        self.logger.dump(self.learner.model.num_timesteps)

    def add_point(self) -> None:
        """Score the policy as it stands and save it, unless that has been done."""
        learner, steps = self.learner, self.learner.model.num_timesteps
        if learner.curve[-1]["steps"] == steps:
            return
        score = learner.score(learner.policy())
        policy, points = learner.policy(score=score), [*learner.curve, {"steps": steps, **score}]
        policy.save(self.policy_file)
        with replacing(self.folder / CURVE_FILE) as draft:
            draft.write_text(json.dumps({"points": points, "baselines": learner.baselines}))
        title = f"{policy.manifest.game}, seat {learner.seat}"
        curve.draw(self.folder / "curve.png", title, points, learner.baselines)
        self.logger.record("eval/win_rate", score["win_rate"])
        self.logger.dump(steps)
        learner.curve = points  # last, so that a checkpoint has a point only if the files do
        STDERR.print(f"{steps:>12,} decisions: {learner.seat} wins {score['win_rate']:.1%}")
