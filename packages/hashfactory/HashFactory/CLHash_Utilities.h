/* For clients that name the header by its directory. */
#include "../CLHash_Utilities.h"
