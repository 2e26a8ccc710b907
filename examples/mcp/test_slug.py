"""The tests that the team's work must pass. They lie outside its workspace, so it cannot change them."""

import unittest

from slug import slugify


class Slugify(unittest.TestCase):
    def test_joins_words(self) -> None:
        self.assertEqual(slugify("Hello World"), "hello-world")

    def test_merges_separators(self) -> None:
        self.assertEqual(slugify("a -- b"), "a-b")

    def test_trims_hyphens(self) -> None:
        self.assertEqual(slugify(" Hello, World! "), "hello-world")
