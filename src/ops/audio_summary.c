// Audio summaries: the first sounds of a batch, stored as WAV.
#include "formats/wav.h"
#include "ops/support/summary.h"

#include <math.h>

static int64_t channels_of(const cg_shape *batch) { return batch->rank == 3 ? batch->dims[2] : 1; }

static bool infer_audio(cg_call *call) {
  const cg_shape *shape = cg_in(call, 1);
  *cg_out(call, 0) = CG_SCALAR_SHAPE;
  if (!cg_with_rank(call, 0, 0, NULL) || !cg_with_rank(call, 2, 0, NULL)) return false;
  if (cg_int_attr(call, "max_outputs") < 1) return cg_invalid(call, "max_outputs must be at least 1");
  if (shape->rank != CG_ANY && shape->rank != 2 && shape->rank != 3)
    return cg_invalid(call,
                      "sounds must have the shape [batch, frames] or [batch, frames, channels], but have %s",
                      CG_SHAPE_TEXT(shape));
  int64_t channels = channels_of(shape);
  return (channels != 0 && channels <= CG_WAV_MAX_CHANNELS) ||
         cg_invalid(call, "a sound cannot have %" PRId64 " channels", channels);
}

static void add_sound(const cg_call *call, cg_builder *builder, Tf__Summary *summary, int64_t index,
                      float rate) {
  const cg_tensor *batch = call->inputs[1];
  int64_t frames = batch->shape.dims[1], channels = channels_of(&batch->shape),
          size = cg_wav_size(frames, channels);
  ProtobufCBinaryData tag =
      cg_summary_media_tag(builder, cg_summary_tag(call), "audio", index, cg_int_attr(call, "max_outputs"));
  Tf__Summary__Audio *audio = cg_builder_message(builder, &tf__summary__audio__descriptor);
  uint8_t *wav = CG_BUILD_LIST(builder, uint8_t, size);
  Tf__Summary__Value *value = cg_summary_add(builder, summary, tag);
  if (!value) return;
  cg_wav_encode(wav, (const float *)batch->data + index * frames * channels, frames, channels,
                (uint32_t)fmaxf(rintf(rate), 1));
  audio->sample_rate = rate;
  audio->num_channels = channels;
  audio->length_frames = frames;
  audio->encoded_audio_string = (ProtobufCBinaryData){(size_t)size, wav};
  audio->content_type = (char *)"audio/wav";
  value->value_case = TF__SUMMARY__VALUE__VALUE_AUDIO;
  value->audio = audio;
}

static bool run_audio(cg_call *call) {
  const cg_shape *shape = cg_in(call, 1);
  float rate = *(const float *)call->inputs[2]->data;
  if (!(rate > 0 && rate < 0x1p32F))
    return cg_invalid(call, "sample_rate must be > 0 and below 2^32, but is %g", (double)rate);
  if (cg_wav_size(shape->dims[1], channels_of(shape)) > (int64_t)CG_MAX_MESSAGE_BYTES)
    return cg_invalid(call, "sounds of shape %s are too long for a summary", CG_SHAPE_TEXT(shape));
  int64_t count = cg_min(shape->dims[0], cg_int_attr(call, "max_outputs"));
  cg_builder builder = {0};
  Tf__Summary summary = cg_summary_begin(&builder, count);
  for (int64_t k = 0; k < count && !builder.failed; k++) add_sound(call, &builder, &summary, k, rate);
  return cg_summary_finish(call, &builder, &summary);
}

static cg_op ops[] = {
    {"AudioSummaryV2", "tag:string tensor:float32 sample_rate:float32", "summary:string", "max_outputs:int=3",
     infer_audio, run_audio},
};
CG_OP_FAMILY(audio_summary, ops);
