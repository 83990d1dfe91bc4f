"""An entry for the Kaggle competition. This is the whole of `my_agent.py`."""

from agents.agent import Agent

from playproof.kaggle import KaggleAgent


class MyAgent(KaggleAgent, Agent):
    MAX_SECONDS = 7 * 3600
