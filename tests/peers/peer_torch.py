"""The benchmark workloads in PyTorch. Usage: peer_torch.py WORKLOAD [KEY=VALUE...]"""

import common
import torch
from torch import nn
from torch.nn.functional import cross_entropy


def time_training(model, optimizer, feeds):
    def step(x, labels):
        optimizer.zero_grad()
        loss = cross_entropy(model(torch.from_numpy(x)), torch.from_numpy(labels))
        loss.backward()
        optimizer.step()
        return loss.item()

    return common.ms_per_step(step, feeds)


def adam(model, rate=1e-3):
    return torch.optim.Adam(model.parameters(), rate, fused=True)


def perceptron(width):
    model = nn.Sequential(nn.Linear(784, width), nn.ReLU(), nn.Dropout(0.1), nn.Linear(width, 10))
    for layer in model[0], model[3]:
        nn.init.trunc_normal_(layer.weight, std=0.1, a=-0.2, b=0.2)
        nn.init.constant_(layer.bias, 0.1)
    return model


def start():
    return {"value": (torch.tensor(1.0) + 2).item()}


def xor(width, batch, steps):
    model = nn.Sequential(nn.Linear(2, width), nn.ReLU6(), nn.Linear(width, 2))
    return time_training(model, torch.optim.SGD(model.parameters(), 0.1), common.xor(steps, batch))


def mlp(width, batch, steps, data):
    model = perceptron(width)
    return time_training(model, adam(model), common.first(steps, batch, data))


def cnn(width, batch, steps, data):
    model = nn.Sequential(
        nn.Unflatten(1, (1, 28, 28)),
        nn.Conv2d(1, width, 5, padding=2),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(width, 2 * width, 5, padding=2),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(98 * width, 32 * width),
        nn.ReLU(),
        nn.Dropout(0.5),
        nn.Linear(32 * width, 10),
    ).to(memory_format=torch.channels_last)
    return time_training(model, adam(model, 1e-4), common.first(steps, batch, data))


def lstm(width, batch, steps, data, rnn):
    parts = nn.ModuleList([nn.LSTM(28, width, batch_first=True), nn.Linear(width, 10)])
    return time_training(
        lambda x: parts[1](parts[0](x.view(-1, 28, 28))[0][:, -1]), adam(parts), common.first(steps, batch, data)
    )


def mnist(data, steps, log_dir):
    from torch.utils.tensorboard import SummaryWriter

    model = perceptron(500)
    optimizer = adam(model)
    logs = SummaryWriter(log_dir + "/train"), SummaryWriter(log_dir + "/test")
    source, test = common.batches(100, data), common.mnist("t10k", data)
    for i in range(steps):
        testing = i % 10 == 0
        x, labels = map(torch.from_numpy, test if testing else next(source))
        model.train(not testing)
        with torch.set_grad_enabled(not testing):
            pre = model[0](x)
            hidden = model[1](pre)
            logits = model[2:](hidden)
            loss = cross_entropy(logits, labels)
        log = logs[testing]
        accuracy = (logits.argmax(1) == labels).float().mean().item()
        for tag, value in ("keep", 1 if testing else 0.9), ("cross_entropy", loss.item()), ("accuracy", accuracy):
            log.add_scalar(tag, value, i)
        for name, v in model.state_dict().items():
            for stat in "mean", "std", "max", "min":
                log.add_scalar(f"{name}/{stat}", getattr(v, stat)().item(), i)
            log.add_histogram(name, v, i)
        for tag, value in ("1/pre", pre), ("1/act", hidden), ("2/pre", logits), ("2/act", logits):
            log.add_histogram(tag, value.detach(), i)
        log.add_images("input", x[:10].view(10, 1, 28, 28), i)
        if testing:
            result = accuracy
        else:
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    for log in logs:
        log.close()
    return {"accuracy": result}


common.main(globals())
