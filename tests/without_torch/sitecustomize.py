import sys

sys.modules["torch"] = None
