-- One theorem at a time keeps memory low, and long records nest deeply.
set_option Elab.async false
set_option autoImplicit false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
-- A record with many fields needs a large instance.
set_option synthInstance.maxSize 1000000
set_option synthInstance.maxHeartbeats 0
set_option linter.all false
set_option linter.unusedVariables false
set_option genInjectivity false
set_option genSizeOf false

noncomputable section
