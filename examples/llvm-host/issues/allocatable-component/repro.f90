program repro
  use omp_lib
  implicit none
  logical :: on_host
  integer :: bad
  type :: field
    integer, allocatable :: cells(:)
  end type field
  type(field) :: state
  integer :: k

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  allocate(state%cells(100), source=1)
  !$omp target teams distribute parallel do map(tofrom: state)
  do k = 1, 100
    state%cells(k) = state%cells(k) + 1
  end do
  bad = count(state%cells /= 2)

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
