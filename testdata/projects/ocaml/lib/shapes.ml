let square side = side * side
let area side = List.fold_left ( + ) 0 (List.map square [ side ])
