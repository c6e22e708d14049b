"""Times mem0's search for `recall_speed`, which runs this file with the Python that has mem0ai.

It runs offline: no telemetry, no model, and a stand-in embedder, so that embedding costs it nothing.
"""

import json
import os
import sys
import time
import zlib
from pathlib import Path

DIMENSIONS = 384


class HashedWords:
    def embed(self, text, _action=None):
        vector = [0.0] * DIMENSIONS
        for word in text.lower().split():
            vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1.0
        return vector


def main(folder):
    # The key is never sent anywhere: mem0 only builds a client with it.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(folder), OPENAI_API_KEY="unused")
    from mem0 import Memory

    work = json.loads((folder / "work.json").read_text(encoding="utf-8"))
    vectors = {"path": str(folder / "qdrant"), "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "qdrant", "config": vectors},
            "history_db_path": str(folder / "history.db"),
        }
    )
    memory.embedding_model = HashedWords()
    for text in work["texts"]:
        memory.add(text, user_id="person", infer=False)
    seconds = []
    for question in work["questions"]:
        began = time.perf_counter()
        found = memory.search(question, top_k=10, filters={"user_id": "person"})
        seconds.append(time.perf_counter() - began)
    assert found["results"]
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
