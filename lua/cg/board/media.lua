-- The pictures and sounds in a value of a Summary.
local M = {}

---The type comes from the bytes alone, so that a log cannot bring a page or a script.
local TYPES = {
  { "^\137PNG", "image/png" },
  { "^\255\216\255", "image/jpeg" },
  { "^GIF8", "image/gif" },
  { "^BM", "image/bmp" },
  { "^RIFF....WEBP", "image/webp" },
  { "^RIFF....WAVE", "audio/wav" },
}

---@param bytes string
---@return string
function M.type_of(bytes)
  for _, known in ipairs(TYPES) do
    if bytes:find(known[1]) then return known[2] end
  end
  return "application/octet-stream"
end

---@param kind string "images" or "audio".
---@param value table
---@return string[] files
function M.files(kind, value)
  if value.image then return { value.image.encoded_image_string } end
  if value.audio then return { value.audio.encoded_audio_string } end
  -- A tensor has the width, the height and then the images; or a sound and its label in each row.
  local strings, files = value.tensor and value.tensor.string_val or {}, {}
  for k = kind == "images" and 3 or 1, #strings, kind == "images" and 1 or 2 do
    table.insert(files, strings[k])
  end
  return files
end

return M
