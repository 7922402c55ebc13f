"""Who works on a project, and in what role."""

from fastapi import APIRouter

router = APIRouter(prefix="/projects/{slug}")
