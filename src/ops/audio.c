// From a WAV file to the features of a speech model.
#include "formats/wav.h"
#include "kernels/spectrum.h"
#include "ops/support/infer.h"

#include <math.h>

enum { LONGEST_WINDOW = 1 << 24, MOST_FILTERS = 1 << 12 };

static bool infer_decode(cg_call *call) {
  int64_t frames = cg_int_attr(call, "desired_samples"), channels = cg_int_attr(call, "desired_channels");
  if (frames < -1 || channels < -1)
    return cg_invalid(call, "'desired_samples' and 'desired_channels' must be sizes, or -1");
  *cg_out(call, 0) = cg_matrix_shape(frames, channels);
  *cg_out(call, 1) = CG_SCALAR_SHAPE;
  return cg_with_rank(call, 0, 0, NULL);
}

// Frames that the file lacks are silent, and channels that it lacks repeat its last.
static bool run_decode(cg_call *call) {
  const cg_string *contents = cg_tensor_strings(call->inputs[0])[0];
  cg_wav wav;
  size_t at;
  const char *problem =
      cg_wav_parse((const uint8_t *)cg_string_data(contents), cg_string_size(contents), &wav, &at);
  if (problem) return cg_invalid(call, "%s, at %s", problem, CG_PLACE_TEXT(contents, at));
  int64_t frames = cg_int_attr(call, "desired_samples"), channels = cg_int_attr(call, "desired_channels");
  frames = frames < 0 ? wav.frames : frames;
  channels = channels < 0 ? wav.channels : channels;
  if (!cg_allocate_output(call, 0, cg_matrix_shape(frames, channels)) ||
      !cg_allocate_output(call, 1, CG_SCALAR_SHAPE))
    return false;
  float *samples = call->outputs[0].data;
  for (int64_t k = 0, count = cg_tensor_count(&call->outputs[0]); k < count; k++)
    samples[k] = k / channels < wav.frames
                     ? cg_wav_sample(&wav, k / channels, cg_min(k % channels, wav.channels - 1))
                     : 0;
  cg_tensor_set_int(&call->outputs[1], 0, wav.rate);
  return true;
}

static bool infer_spectrogram(cg_call *call) {
  cg_shape sound;
  int64_t window = cg_int_attr(call, "window_size"), stride = cg_int_attr(call, "stride");
  if (window < 2 || window > LONGEST_WINDOW || stride < 1)
    return cg_invalid(call, "'window_size' must be from 2 to %d, and 'stride' positive", LONGEST_WINDOW);
  if (!cg_with_rank(call, 0, 2, &sound)) return false;
  int64_t windows = sound.dims[0] < window ? 0 : (sound.dims[0] - window) / stride + 1;
  *cg_out(call, 0) = (cg_shape){
      3, {sound.dims[1], sound.dims[0] == CG_ANY ? CG_ANY : windows, cg_fourier_size(window) / 2 + 1}};
  return true;
}

static bool run_spectrogram(cg_call *call) {
  const int64_t *dims = cg_out(call, 0)->dims, channels = dims[0], windows = dims[1], bins = dims[2];
  int64_t window = cg_int_attr(call, "window_size"), stride = cg_int_attr(call, "stride");
  if (channels * windows == 0) return true;
  cg_tensor work;
  if (!cg_tensor_new(&work, CG_FLOAT64, cg_vector_shape(2 * cg_fourier_size(window)), call->error))
    return false;
  const float *samples = call->inputs[0]->data;
  float *out = call->outputs[0].data;
  for (int64_t row = 0; row < channels * windows; row++)
    cg_power_spectrum(samples + row % windows * stride * channels + row / windows, channels, window,
                      work.data, out + row * bins);
  cg_tensor_release(&work);
  if (cg_int_attr(call, "magnitude_squared")) return true;
  for (int64_t k = 0; k < channels * windows * bins; k++) out[k] = sqrtf(out[k]);
  return true;
}

static bool infer_cepstrum(cg_call *call) {
  int64_t filters = cg_int_attr(call, "filterbank_channel_count"),
          count = cg_int_attr(call, "dct_coefficient_count");
  float low = cg_float_attr(call, "lower_frequency_limit"),
        high = cg_float_attr(call, "upper_frequency_limit");
  if (count < 1 || count > filters || filters > MOST_FILTERS)
    return cg_invalid(call, "there must be from 1 to %d filters, and from 1 to that many coefficients",
                      MOST_FILTERS);
  if (!(low >= 0 && high > low))
    return cg_invalid(call, "the frequencies from %g to %g are no range", (double)low, (double)high);
  if (!cg_with_rank(call, 0, 3, cg_out(call, 0))) return false;
  cg_out(call, 0)->dims[2] = count;
  return cg_with_rank(call, 1, 0, NULL);
}

static bool run_cepstrum(cg_call *call) {
  int64_t bins = cg_in(call, 0)->dims[2], count = cg_out(call, 0)->dims[2],
          rate = cg_tensor_get_int(call->inputs[1], 0);
  if (bins < 2 || rate < 1)
    return cg_invalid(call, "it needs at least 2 frequencies, and a positive sample rate");
  cg_mel_bank bank = {cg_float_attr(call, "lower_frequency_limit"),
                      cg_float_attr(call, "upper_frequency_limit"), 0.5 * (double)rate / (double)(bins - 1),
                      cg_int_attr(call, "filterbank_channel_count")};
  if (bank.high / bank.bin_width >= (double)bins)
    return cg_invalid(call, "a sample rate of %" PRId64 " is too low for frequencies up to %g", rate,
                      bank.high);
  double work[MOST_FILTERS];
  for (int64_t row = 0; row < cg_shape_span(cg_in(call, 0), 0, 2); row++)
    cg_mel_cepstrum(&bank, (const float *)call->inputs[0]->data + row * bins, work, count,
                    (float *)call->outputs[0].data + row * count);
  return true;
}

static cg_op ops[] = {
    {"DecodeWav", "contents:string", "audio:float32 sample_rate:int32",
     "desired_channels:int=-1 desired_samples:int=-1", infer_decode, run_decode, CG_OP_ALLOCATES},
    {"AudioSpectrogram", "input:float32", "spectrogram:float32",
     "window_size:int stride:int magnitude_squared:bool=false", infer_spectrogram, run_spectrogram},
    {"Mfcc", "spectrogram:float32 sample_rate:int32", "float32",
     "upper_frequency_limit:float=4000 lower_frequency_limit:float=20 filterbank_channel_count:int=40 "
     "dct_coefficient_count:int=13",
     infer_cepstrum, run_cepstrum},
};
CG_OP_FAMILY(audio, ops);
