/* For clients that name the header by its directory. */
#include "../HashFactory.h"
