-- cg.image: decoding, resizing and augmenting images [height, width, channels], and batches of them.
return require("cg.core.api").namespace("cg.image", {
  require("cg.image.boxes"),
  require("cg.image.codecs"),
  require("cg.image.colors"),
  require("cg.image.crops"),
  require("cg.image.flips"),
  require("cg.image.random_crop"),
  (require("cg.image.resize")),
})
