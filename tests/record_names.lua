-- Adds new public names to tests/files/public_names.txt. Usage, from the project's folder: cglua tests/record_names.lua
package.path = "tests/?.lua;tests/?/init.lua;" .. package.path
require("support.public_names").record()
require("support").remove_temporary_folders()
