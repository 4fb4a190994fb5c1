"""The step workloads in JAX, each step one jitted call. Usage: peer_jax.py WORKLOAD [KEY=VALUE...]"""

import common
import jax
import jax.numpy as jnp
import numpy as np


def layers(*shapes):
    rng = np.random.default_rng(0)
    return [
        (jnp.array(rng.normal(0, 0.1, s).clip(-0.2, 0.2), jnp.float32), jnp.full(s[-1], 0.1, jnp.float32))
        for s in shapes
    ]


def dense(layer, x):
    return x @ layer[0] + layer[1]


def dropout(key, x, keep):
    return jnp.where(jax.random.bernoulli(key, keep, x.shape), x / keep, 0)


def time_training(model, params, rate, feeds, adam=True):
    def loss_of(params, key, x, labels):
        return -jnp.take_along_axis(jax.nn.log_softmax(model(params, key, x)), labels[:, None], 1).mean()

    def update(state, x, labels):
        params, m, v, t = state
        loss, g = jax.value_and_grad(loss_of)(params, jax.random.fold_in(jax.random.key(0), t), x, labels)
        if not adam:
            return (jax.tree.map(lambda p, g: p - rate * g, params, g), m, v, t), loss
        m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, g)
        v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
        scale = rate * jnp.sqrt(1 - 0.999**t) / (1 - 0.9**t)
        return (jax.tree.map(lambda p, m, v: p - scale * m / (jnp.sqrt(v) + 1e-8), params, m, v), m, v, t + 1), loss

    update = jax.jit(update, donate_argnums=0)
    state = (params, *(jax.tree.map(jnp.zeros_like, params) if adam else () for _ in "mv"), jnp.int32(1))

    def step(x, labels):
        nonlocal state
        state, loss = update(state, x, labels)
        return float(loss)

    return common.ms_per_step(step, feeds)


def start():
    return {"value": float(jnp.float32(1) + 2)}


def xor(width, batch, steps):
    return time_training(
        lambda p, _, x: dense(p[1], jax.nn.relu6(dense(p[0], x))),
        layers((2, width), (width, 2)),
        0.1,
        common.xor(steps, batch),
        adam=False,
    )


def mlp(width, batch, steps, data):
    return time_training(
        lambda p, key, x: dense(p[1], dropout(key, jax.nn.relu(dense(p[0], x)), 0.9)),
        layers((784, width), (width, 10)),
        1e-3,
        common.first(steps, batch, data),
    )


def cnn(width, batch, steps, data):
    def model(p, key, x):
        x = x.reshape(-1, 28, 28, 1)
        for w, b in p[:2]:
            x = jax.lax.conv_general_dilated(x, w, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
            x = jax.lax.reduce_window(jax.nn.relu(x + b), -jnp.inf, jax.lax.max, (1, 2, 2, 1), (1, 2, 2, 1), "SAME")
        return dense(p[3], dropout(key, jax.nn.relu(dense(p[2], x.reshape(-1, 98 * width))), 0.5))

    return time_training(
        model,
        layers((5, 5, 1, width), (5, 5, width, 2 * width), (98 * width, 32 * width), (32 * width, 10)),
        1e-4,
        common.first(steps, batch, data),
    )


def lstm(width, batch, steps, data, rnn):
    def model(p, _, x):
        def cell(state, row):
            i, j, f, o = jnp.split(dense(p[0], jnp.concatenate([row, state[1]], 1)), 4, 1)
            c = state[0] * jax.nn.sigmoid(f + 1) + jax.nn.sigmoid(i) * jnp.tanh(j)
            return (c, jnp.tanh(c) * jax.nn.sigmoid(o)), None

        zeros = jnp.zeros((len(x), width))
        return dense(p[1], jax.lax.scan(cell, (zeros, zeros), x.reshape(-1, 28, 28).swapaxes(0, 1))[0][1])

    return time_training(model, layers((28 + width, 4 * width), (width, 10)), 1e-3, common.first(steps, batch, data))


common.main(globals())
