"""Scores a tree on torch's meta device, which takes a GPU's path and fails wherever a value is read back."""

import json
import sys

import torch
import transformers as hf
from spellsweep_engine.tree import Tree
from spellsweep_engine.tree_scoring import score_tree

TRUNK, BRANCH, SIZE = 100, 20, 3000

nodes = torch.arange(SIZE)
depths = torch.where(nodes < TRUNK, nodes, TRUNK + nodes % BRANCH)
ends = torch.where(nodes < TRUNK, SIZE, nodes - nodes % BRANCH + BRANCH)
tree = Tree(nodes, depths, ends, nodes, nodes)

for folder in sys.argv[1:]:
    with torch.device("meta"):
        model = hf.AutoModelForCausalLM.from_config(hf.AutoConfig.from_pretrained(folder)).half().eval()
    parts = list(score_tree(model, tree, 2048))
    print(json.dumps([[len(part), str(part.dtype)] for part in parts]))
