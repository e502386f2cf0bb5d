from dataclasses import replace

from PIL import Image

from tests.engine import pig

RULES = replace(pig.RULES, picture=lambda scene, seat: Image.new("RGB", (64, 48), "teal"))
SPEC = replace(pig.SPEC, rules=RULES)
