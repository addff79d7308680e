#include "scanner/fence/shared_memory.h"

#include <cstdint>
#include <sys/shm.h>

namespace irscan {

SharedMemory SharedMemory::create(size_t size) {
  const int id = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600);
  if (id < 0)
    return {};
  SharedMemory memory = attach(id, true);
  shmctl(id, IPC_RMID, nullptr);
  memory.size_ = memory ? size : 0;
  return memory;
}

SharedMemory SharedMemory::attach(int id, bool writable) {
  SharedMemory memory;
  void* data = shmat(id, nullptr, writable ? 0 : SHM_RDONLY);
  if (reinterpret_cast<intptr_t>(data) != -1) {
    memory.id_ = id;
    memory.data_.reset(static_cast<char*>(data));
  }
  return memory;
}

void SharedMemory::Detach::operator()(char* data) const { shmdt(data); }

} // namespace irscan
