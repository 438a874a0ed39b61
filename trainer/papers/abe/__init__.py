"""Abe et al.: does a reward for each first touch help two players to score together?"""
