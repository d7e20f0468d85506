"""Generates sentences together with their programs and the labels that the parser is trained on."""

from whichone.lab.grammar.sentence import Sentence
from whichone.lab.grammar.utterances import say

__all__ = ["Sentence", "say"]
