// Makes the Minecraft libraries cheaper without changing what they do. Require it before them.
require('./diet')
require('./hot-paths')
require('./codecs')
