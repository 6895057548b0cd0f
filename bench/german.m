-- German's directory protocol, without data: rule for rule the model of german.plait.
const size: 3;

type
  Node: scalarset(size);
  Line: enum {invalid, shared, exclusive};
  Message: enum {none, want_shared, want_exclusive, invalidate, acknowledge, give_shared,
                 give_exclusive};

var
  line: array [Node] of Line;
  up, down, back: array [Node] of Message;
  sharer, to_invalidate, served: array [Node] of boolean;
  job: Message;
  owned: boolean;

startstate begin
  for i: Node do
    line[i] := invalid; up[i] := none; down[i] := none; back[i] := none;
    sharer[i] := false; to_invalidate[i] := false; served[i] := false;
  end;
  job := none; owned := false;
end;

ruleset i: Node do
  rule "read" up[i] = none & line[i] = invalid ==> begin up[i] := want_shared; end;
  rule "write" up[i] = none & line[i] != exclusive ==> begin up[i] := want_exclusive; end;
  rule "accept" job = none & up[i] != none ==> begin
    job := up[i]; up[i] := none; served[i] := true;
    for j: Node do to_invalidate[j] := sharer[j]; end;
  end;
  rule "recall"
    down[i] = none & to_invalidate[i] & (job = want_exclusive | (job = want_shared & owned))
  ==> begin down[i] := invalidate; to_invalidate[i] := false; end;
  rule "drop" down[i] = invalidate & back[i] = none ==> begin
    down[i] := none; back[i] := acknowledge; line[i] := invalid;
  end;
  rule "note" back[i] = acknowledge & job != none ==> begin
    back[i] := none; sharer[i] := false; owned := false;
  end;
  rule "send_shared" job = want_shared & served[i] & down[i] = none & !owned ==> begin
    down[i] := give_shared; sharer[i] := true; job := none; served[i] := false;
  end;
  rule "send_exclusive"
    job = want_exclusive & served[i] & down[i] = none & !owned & forall j: Node do !sharer[j] end
  ==> begin
    down[i] := give_exclusive; sharer[i] := true; owned := true; job := none; served[i] := false;
  end;
  rule "get_shared" down[i] = give_shared ==> begin line[i] := shared; down[i] := none; end;
  rule "get_exclusive" down[i] = give_exclusive ==> begin
    line[i] := exclusive; down[i] := none;
  end;
end;

invariant "coherent" forall i: Node do forall j: Node do
  (i != j & line[i] = exclusive) -> line[j] = invalid
end end;
