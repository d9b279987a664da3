import Shapes

print(area(3))
