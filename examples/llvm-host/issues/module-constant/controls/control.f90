module lookup
  use tables
  implicit none
contains
  integer function weight(k)
    !$omp declare target
    integer, value :: k
    integer, parameter :: copies(3) = weights
    weight = copies(k)
  end function weight
end module lookup

program repro
  use omp_lib
  use lookup
  implicit none
  logical :: on_host
  integer :: bad
  integer :: k, found(3)

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  !$omp target teams distribute parallel do map(from: found)
  do k = 1, 3
    found(k) = weight(k)
  end do
  bad = count(found /= [2, 3, 5])

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
