"""Runs one class of tests for ctest, which reads exit code 77 as "skipped"."""
import sys
import unittest

result = unittest.main(module=None, argv=["unittest", "-v", sys.argv[1]], exit=False).result
if not result.wasSuccessful():
    sys.exit(1)
sys.exit(77 if len(result.skipped) >= result.testsRun else 0)
