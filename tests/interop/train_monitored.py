"""TensorFlow's twin of the training in monitoring_spec.lua. Usage: train_monitored.py FOLDER LAST_STEP"""

import sys

from oracle import tf
from tensorflow.python.training import training_util

folder, last_step = sys.argv[1], int(sys.argv[2])


class Listener(tf.train.CheckpointSaverListener):
    def after_save(self, session, step):
        print("saved", step)

    def end(self, session, step):
        print("ended", step, f"{session.run(w):.4f}")


w = tf.get_variable("w", initializer=0.0)
loss = (w - 3) ** 2
tf.summary.scalar("loss", loss)
global_step = tf.train.create_global_step()
# As in an Estimator. Otherwise the hooks' reading of the step races with its increment.
with tf.control_dependencies([training_util._get_or_create_global_step_read()]):
    train = tf.train.AdamOptimizer(0.1).minimize(loss, global_step)
hooks = [
    tf.train.StopAtStepHook(last_step=last_step),
    tf.train.CheckpointSaverHook(folder, save_steps=4, listeners=[Listener()]),
]
with tf.train.MonitoredTrainingSession(
    checkpoint_dir=folder, hooks=hooks, save_checkpoint_secs=None, save_summaries_steps=4, log_step_count_steps=4
) as sess:
    while not sess.should_stop():
        sess.run(train)
