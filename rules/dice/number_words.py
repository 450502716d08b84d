"""The pattern of a number in words."""

from affray.rules.english import IN_WORDS as IN_WORDS
