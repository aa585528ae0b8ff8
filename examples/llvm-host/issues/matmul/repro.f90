program repro
  use omp_lib
  implicit none
  logical :: on_host
  integer :: bad
  real :: left(40, 40), right(40, 40), product(40, 40)

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  left = 1
  right = 2
  !$omp target map(to: left, right) map(from: product)
  product = matmul(left, right)
  !$omp end target
  bad = count(product /= 80)

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
