#include "persistence/files/file_system.hpp"
