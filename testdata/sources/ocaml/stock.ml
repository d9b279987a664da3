module Names = Map.Make (String)

type change = Add of string * int | Remove of string

let apply stock = function
  | Add (name, count) ->
      Names.update name (fun old -> Some (count + Option.value old ~default:0)) stock
  | Remove name -> Names.remove name stock

let total changes =
  Names.fold (fun name count sum -> count + sum) (List.fold_left apply Names.empty changes) 0

let () = Printf.printf "%d\n" (total [ Add ("nail", 3); Remove "screw" ])
