"""A large build shares its blocks with whichever workers are free.

The worker that runs the rebuild invites helpers on the heavy queue. Once one answers, it saves
each batch's arrays to the model storage and lists the batch's blocks in Redis, where it and the
helpers claim them. A helper saves each result to the storage and posts the file's name.

Nothing here is needed for the build to end, or can change its result: see `engine.blocks`.
"""
