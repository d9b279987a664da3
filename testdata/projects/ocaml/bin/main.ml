let () = print_int (Shapes.area 3)
