"""CPU milliseconds in which scikit-learn fits a perceptron like mlp's to a table from sigparam --features."""
import sys
import time
import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

warnings.simplefilter("ignore")
rows = [line.split("\t") for line in sys.stdin][1:]
writers = [row[0].split("-")[0] for row in rows]
features = scale(np.array([row[1:] for row in rows], dtype=float))
start = time.process_time()
MLPClassifier(hidden_layer_sizes=(64,), random_state=1).fit(features, writers)
print(f"{1000 * (time.process_time() - start):.2f}")
