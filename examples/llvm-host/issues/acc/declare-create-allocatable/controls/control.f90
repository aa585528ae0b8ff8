module store
  implicit none
  integer, allocatable :: cells(:)
end module store

program repro
  use openacc
  use store
  implicit none
  logical :: on_host
  integer :: bad
  integer :: k

  !$acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host)
  !$acc end parallel

  allocate(cells(100), source=1)
  !$acc enter data create(cells)
  !$acc update device(cells)
  !$acc parallel loop present(cells)
  do k = 1, 100
    cells(k) = cells(k) + 1
  end do
  !$acc update self(cells)
  bad = count(cells /= 2)

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
