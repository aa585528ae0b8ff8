module tables
  implicit none
  integer, parameter :: weights(3) = [2, 3, 5]
end module tables
