"""Writes GPT-2 as a file for llama.cpp, whose package has no converter."""
import json
import sys

import gguf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "openai-community/gpt2"
LAYERS = 12

with open(hf_hub_download(MODEL, "tokenizer.json"), encoding="utf-8") as source:
    tokenizer = json.load(source)["model"]
writer = gguf.GGUFWriter(sys.argv[1], "gpt2")
writer.add_block_count(LAYERS)
writer.add_context_length(1024)
writer.add_embedding_length(768)
writer.add_feed_forward_length(3072)
writer.add_head_count(12)
writer.add_layer_norm_eps(1e-5)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("gpt-2")
writer.add_token_list(sorted(tokenizer["vocab"], key=tokenizer["vocab"].get))
writer.add_token_merges(tokenizer["merges"])
writer.add_bos_token_id(50256)
writer.add_eos_token_id(50256)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GPT2, LAYERS)
for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
    if not name.endswith(".attn.bias"):  # a mask, not a weight
        is_linear = tensor.ndim == 2 and name.startswith("h.")
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor.T.copy() if is_linear else tensor)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
