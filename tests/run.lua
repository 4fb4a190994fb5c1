-- Runs busted inside cglua. Usage, from the project's folder: cglua tests/run.lua [busted options] FOLDER
package.path = "tests/?.lua;tests/?/init.lua;" .. package.path
require("support") -- before busted replaces `arg`, and so that its temporary folder is shared
table.insert(arg, 1, "--helper=tests/support/busted_helper.lua")
require("busted.runner")({ standalone = false })
