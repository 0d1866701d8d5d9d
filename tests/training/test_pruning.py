import pytest
import torch
from transformers import BertConfig, BertModel

from spacy_discourse.training.pruning import prune, take_shapes, work_share

IDS = torch.randint(50, (8, 16, 20), generator=torch.Generator().manual_seed(0))


def encoder():
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}
    return BertModel(BertConfig(vocab_size=50, initializer_range=0.2, **shape)).eval()


def read(model, ids=IDS[0]):
    return model(ids).last_hidden_state


def losses(model):
    return ((read(model, ids) * torch.randn(*ids.shape, 32)).sum() for ids in IDS[1:])


def test_neurons_that_repeat_others_go_and_their_twins_take_over():
    model = encoder()
    neurons = model.encoder.layer[1].intermediate.dense
    with torch.no_grad():
        neurons.weight[32:], neurons.bias[32:] = neurons.weight[:32], neurons.bias[:32]
    before = read(model)
    prune(model, 0.99, losses(model))
    assert [layer.intermediate.dense.out_features for layer in model.encoder.layer] == [64, 32]
    torch.testing.assert_close(read(model), before, atol=0.02, rtol=0)


def test_a_head_that_nothing_reads_goes_first_even_in_a_frozen_layer():
    model = encoder()
    model.embeddings.requires_grad_(False)
    first = model.encoder.layer[0].requires_grad_(False).attention
    first.output.dense.weight[:, 8:16] = 0
    before = read(model)
    prune(model, 0.99, losses(model))
    assert first.self.query.out_features == 24 and not first.self.query.weight.requires_grad
    torch.testing.assert_close(read(model), before)


def test_pruning_stops_at_the_share_and_its_weights_load_into_a_whole_encoder():
    model, whole = encoder(), encoder()
    prune(model, 0.6, losses(model))
    assert 0.5 < work_share(model) <= 0.6
    holders = [torch.nn.ModuleDict({"transformer": each}) for each in (model, whole)]
    take_shapes(holders[1], holders[0].state_dict())
    whole.load_state_dict(model.state_dict())
    torch.testing.assert_close(read(whole), read(model))


def test_a_share_that_would_empty_a_layer_is_refused():
    model = encoder()
    with pytest.raises(ValueError, match=r"keep = 0.1 is too low. The least for this encoder is 0.333"):
        prune(model, 0.1, losses(model))
