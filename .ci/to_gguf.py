"""Convert a Llama-shaped SmolLM2 checkpoint to GGUF: to_gguf.py CHECKPOINT_DIRECTORY FILE

conda-forge's llama.cpp comes without the converter, which would need PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (it teaches NumPy the checkpoint's bfloat16)
import numpy as np
from safetensors import safe_open


def describe(writer, config):
    for add, key in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[key])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)


def add_tokeniser(writer, checkpoint):
    tokeniser = json.loads((checkpoint / "tokenizer.json").read_bytes())
    by_id = {number: token for token, number in tokeniser["model"]["vocab"].items()}
    special = {added["id"] for added in tokeniser["added_tokens"] if added["special"]}
    ids = range(len(by_id))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in ids])
    writer.add_token_types(
        [gguf.TokenType.CONTROL if number in special else gguf.TokenType.NORMAL for number in ids]
    )
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer)


def interleaved(weights, head_size):
    """The checkpoint rotates row i of a head with row i + half; llama.cpp rotates neighbours."""
    within_a_head = np.arange(head_size).reshape(2, -1).T.ravel()
    heads = np.arange(0, len(weights), head_size)
    return weights[np.add.outer(heads, within_a_head).ravel()]


def add_weights(writer, checkpoint, config):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    with safe_open(checkpoint / "model.safetensors", "numpy") as stored:
        for key in stored.offset_keys():
            name, weights = names[key.removesuffix(".weight")], stored.get_tensor(key)
            if name.endswith(("attn_q", "attn_k")):
                weights = interleaved(weights, head_size)
            precision = np.float32 if name.endswith("norm") else np.float16
            writer.add_tensor(f"{name}.weight", weights.astype(precision))


def convert(checkpoint, file):
    config = json.loads((checkpoint / "config.json").read_bytes())
    writer = gguf.GGUFWriter(file, config["model_type"])
    describe(writer, config)
    add_tokeniser(writer, checkpoint)
    add_weights(writer, checkpoint, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
