"""What a researcher writes for a small SNAP file: networkx to rank, and powerlaw to fit."""

import sys
import warnings

import networkx as nx
import powerlaw

warnings.simplefilter("ignore")
graph = nx.read_edgelist(sys.argv[1], create_using=nx.DiGraph, nodetype=int)
for degrees in (graph.in_degree(), graph.out_degree()):
    fit = powerlaw.Fit([k for _, k in degrees if k], discrete=True, verbose=0)
    print(fit.xmin, fit.alpha, fit.D)
print(max(nx.pagerank(graph, tol=1e-12, max_iter=1000).values()))
users = list(graph)
graph.add_edges_from(pair for user in users for pair in ((user, "ground"), ("ground", user)))
walk = nx.pagerank(graph, alpha=1, tol=1e-12, max_iter=10_000)
print(max(walk[user] for user in users) * len(users) + walk["ground"])
