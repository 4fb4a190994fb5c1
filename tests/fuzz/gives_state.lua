-- Whether a node puts something into a variable, an iterator, a queue or a stack, and so must run before the others.
return function(op)
  return op.type == "Assign"
    or op.type == "MakeIterator"
    or op.type:find("^QueueEnqueue")
    or op.type:find("^StackPush")
end
