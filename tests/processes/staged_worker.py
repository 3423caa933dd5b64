"""Loaded into a real worker, so that a tiny shop's build is shared, and at a known pace.

Files in the working folder are the cues.
"""

import os
from pathlib import Path

from recommendations.engine.blocks import Crew
from recommendations.sharing import board, leading
from recommendations.snapshot import whole_shop
from tests.servers import wait_until
from tests.small_blocks import SMALL_BLOCKS

for module, name, value in SMALL_BLOCKS:
    setattr(module, name, value)
whole_shop.IDS_IN_A_BLOCK = 400
board.OFFER_SECONDS = 5
start, post_result = Crew.start, board.Board.post_result


def start_and_wait_for_help(crew, batch):
    start(crew, batch)
    if leading._is_worth_sharing(batch):
        wait_until(lambda: batch.results or Path("alone").exists(), "help")
        if batch.results:
            Path(f"helped-{batch.work.__name__}").touch()


def post_twice_when_allowed(*arguments):
    if Path("hold").exists():
        Path("holding").write_text(str(os.getpid()))
        wait_until(lambda: not Path("hold").exists(), "the cue to go on")
    post_result(*arguments)
    post_result(*arguments)


Crew.start, board.Board.post_result = start_and_wait_for_help, post_twice_when_allowed
