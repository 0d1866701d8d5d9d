"""The rules that correct each stage's output. Importing registers them.

The paper shows five by example. The others come from errors on GDTB's dev split.
"""

from . import arguments, connectives, senses

__all__ = ["arguments", "connectives", "senses"]
