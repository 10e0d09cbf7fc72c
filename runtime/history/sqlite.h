#pragma once

// SQLiteCpp 3.2 uses these types without including their header.
#include <cstdint>
// This line keeps the order.
#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
